// The wording for moves that take their imports along.
import type { MoveObstacle, ProblemDetails } from "../../problem.js";
import { defineMessages } from "./define.js";

type Blocked = ProblemDetails["move_blocked"];
type Obstacles = Record<MoveObstacle, (name: string, at: string) => string>;

/** Past this many, taking everything along is no remedy. */
const MOST_ALONG = 40;

const isRemedy = ({ along }: Blocked) => along.length > 0 && along.length <= MOST_ALONG;

const OBSTACLES = defineMessages(
  {
    cycle: (name, at) => `the move makes an import cycle that fails at load, over ${name} (${at}).`,
    order: (name, at) => `${name} would be read before it is defined (${at}).`,
    assigned: (name, at) => `${name} would become an import, but is assigned at ${at}.`,
    split: (name, at) => `a part of ${name} would stay behind (${at}).`,
    group: (name, at) => `the constants beside ${name} take their values from their order (${at}).`,
    build: (name, at) => `${name} would come under another build constraint (${at}).`,
    private: (name, at) => `${name} would be out of reach at ${at}.`,
  } as Obstacles,
  {
    cycle: (name, at) => `此移动会形成加载即失败的循环导入，问题在 ${name}（${at}）。`,
    order: (name, at) => `${name} 会在定义之前被读取（${at}）。`,
    assigned: (name, at) => `${name} 将变成导入的名字，但 ${at} 对它赋值。`,
    split: (name, at) => `${name} 的一部分会留在原处（${at}）。`,
    group: (name, at) => `${name} 所在的常量组按顺序取值（${at}）。`,
    build: (name, at) => `${name} 将受另一个构建约束限制（${at}）。`,
    private: (name, at) => `${at} 将无法访问 ${name}。`,
  },
);

export const moveProblems = defineMessages(
  {
    move_name_taken: (p: ProblemDetails["move_name_taken"]) =>
      `${p.name} already means something else at ${p.at}. Rename one of them first, or choose another file.`,
    move_blocked: (p: Blocked) =>
      `${OBSTACLES.en[p.reason](p.name, p.at)} ${isRemedy(p) ? `Move all of these, in this order: ${p.along.join(" ")}` : "Choose another gap or file, or set keep_imports and mend the imports yourself."}`,
  },
  {
    move_name_taken: (p) => `${p.name} 在 ${p.at} 已另有所指。请先给其中之一改名，或换一个文件。`,
    move_blocked: (p) =>
      `${OBSTACLES.zh[p.reason](p.name, p.at)}${isRemedy(p) ? `请按此顺序全部移动：${p.along.join(" ")}` : "请换个间隙或文件，或设置 keep_imports 并自行修正导入。"}`,
  },
);

export const moveMessages = defineMessages(
  {
    untouched: (files: string) => `imports were not touched for ${files}`,
    unloaded: (files: string) => `the moved code takes effect only if ${files} is imported`,
    left: (places: string) => `the old path or place still stands at ${places}`,
  },
  {
    untouched: (files) => `未修正导入：${files}`,
    unloaded: (files) => `只有导入 ${files} 后，移走的代码才会生效`,
    left: (places) => `仍依赖旧路径或旧位置：${places}`,
  },
);
