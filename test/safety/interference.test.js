import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { rows } from "../support/project.js";
import { rehearse, succeeds, treeOf } from "./support/sabotage.js";
import { plainFiles, renaming, replacing, swapping } from "./support/scenarios.js";

const BATCH = {
  arrange(at) {
    plainFiles("edited", "linked", "left", "right", "moved", "deleted")(at);
    fs.linkSync(at("linked"), at("twin"));
  },
  call: [
    "edit",
    [
      replacing("edited", "old", "new"),
      replacing("linked", "old", "NEW"),
      { file_path: "created", content: "created\n" },
      ...swapping("left", "right"),
      renaming("moved", "arrived"),
      { file_path: "deleted", delete: true },
    ],
  ],
};
const PATHS = ["edited", "linked", "created", "left", "right", "moved", "arrived", "deleted"];

const stopAt = (step) => ({ ...step, action: "EIO", lasting: "everything" });
const landings = (steps) => steps.filter(({ name }) => ["rename", "unlink", "ftruncate"].includes(name));

/** As an editor saves: a new file takes the name, unless that would part it from its other link. */
function save(at, name, text) {
  if (name !== "linked") fs.rmSync(at(name), { force: true });
  fs.writeFileSync(at(name), text);
}

describe("what someone else writes", () => {
  test("between a crash and its recovery stays, and no moved content is lost", async () => {
    const { at, attempt, observer, old, fresh, steps } = await rehearse(BATCH);
    for (const step of landings(steps)) {
      for (const name of PATHS) {
        const label = JSON.stringify({ step, name });
        await attempt(stopAt(step));
        const overwritten = treeOf(at("."))[name];
        save(at, name, "mine\n");
        const { recovered } = await succeeds(observer.read("."));
        const tree = treeOf(at("."));
        expect(tree[name], label).toMatch(/ mine\n$/);
        if (recovered) expect(recovered.untouched, label).toEqual([name]);

        const isOurs = ([other]) => other !== name && other !== "twin" && !other.startsWith(`${name}.before-t`);
        const expected = recovered?.outcome === "restored" ? old : fresh;
        expect(Object.entries(tree).filter(isOurs), label).toEqual(Object.entries(expected.tree).filter(isOurs));
        for (const text of ["old left", "old right", "old moved"])
          expect([overwritten, ...Object.values(tree)].join(), label).toContain(text);
      }
    }
  });

  test("between a crash and its recovery leaves what could not be reversed to a rollback", async () => {
    const { at, attempt, observer } = await rehearse({
      arrange(at) {
        for (const [name, text] of Object.entries({ edited: rows(20), deleted: "only copy\n", last: "last\n" }))
          fs.writeFileSync(at(name), text);
      },
      call: [
        "edit",
        [
          replacing("edited", "row 1;", "ours"),
          ...["deleted", "last"].map((file_path) => ({ file_path, delete: true })),
        ],
      ],
    });
    await attempt(stopAt({ name: "unlink", nth: 1 }));
    fs.appendFileSync(at("edited"), "mine\n");
    save(at, "deleted", "mine\n");
    const result = await succeeds(observer.read("."));
    expect(result.recovered).toMatchObject({ outcome: "restored", untouched: ["edited", "deleted"], copies: [] });
    const id = `t${result.recovered.id}`;
    expect(observer.describe(result)).toContain(`A rollback of ${id} takes back`);
    expect((await observer.rollback({ id })).problems).toMatchObject([{ code: "undo_conflict", file: "deleted" }]);
    fs.rmSync(at("deleted"));
    await succeeds(observer.rollback({ id }));
    const texts = fs.readdirSync(at(".")).map((name) => fs.readFileSync(at(name), "utf8"));
    expect(texts).toEqual(["only copy\n", `${rows(20)}mine\n`, "last\n"]);
  });

  test("into a file that the crash never came to leaves nothing in the history", async () => {
    const { at, attempt, observer } = await rehearse(BATCH);
    await attempt(stopAt({ name: "rename", nth: 0 }));
    for (const name of ["edited", "deleted"]) save(at, name, "mine\n");
    const { recovered, entries } = await succeeds(observer.history());
    expect([recovered.untouched, recovered.isInHistory, entries]).toEqual([["edited", "deleted"], false, []]);
  });

  test("during a call refuses it, unless that file is done already", async () => {
    const { at, attempt, old, steps } = await rehearse(BATCH);
    const firstRename = steps.find(({ name }) => name === "rename");
    for (const name of ["created", "arrived", "deleted", "linked"]) {
      const { result } = await attempt({ ...firstRename, action: "write", path: at(name), text: "mine\n" });
      expect(result.problems).toEqual([{ code: "changed_meanwhile", file: name }]);
      const mine = expect.stringMatching(/ mine\n$/);
      expect(treeOf(at("."))).toEqual({ ...old.tree, [name]: mine, ...(name === "linked" && { twin: mine }) });
    }
  });

  test("is not taken for ours because it has the same bytes", async () => {
    const { at, attempt, steps } = await rehearse(BATCH);
    const firstRename = steps.find(({ name }) => name === "rename");
    const { result } = await attempt({ ...firstRename, action: "write", path: at("created"), text: "created\n" });
    expect(result.ok).toBe(false);
    expect(fs.readFileSync(at("created"), "utf8")).toBe("created\n");
  });

  test("into a hard link is not taken for a torn write", async () => {
    const { at, attempt, observer } = await rehearse(BATCH);
    await attempt(stopAt({ name: "unlink", nth: 0 }));
    save(at, "linked", "oEW linked\n");
    const { recovered } = await succeeds(observer.read("."));
    expect(fs.readFileSync(at("twin"), "utf8")).toBe("oEW linked\n");
    expect(fs.readFileSync(at(`linked.before-t${recovered.id}`), "utf8")).toBe("old linked\n");
  });

  test("while recovery prepares the old bytes stays", async () => {
    const { at, attempt, run } = await rehearse(BATCH);
    await attempt(stopAt({ name: "rename", nth: 1 }));
    await run(["read", "."], { name: "fchmod", nth: 0, action: "write", path: at("edited"), text: "mine\n" });
    expect(fs.readFileSync(at("edited"), "utf8")).toBe("mine\n");
  });

  test("does not undo an answered call whose record stayed open", async () => {
    const { at, attempt, observer, fresh } = await rehearse(BATCH);
    await succeeds((await attempt({ name: "store rename", nth: 1, action: "ENOSPC" })).result);
    save(at, "edited", "old edited\n");
    const { recovered } = await succeeds(observer.edit([replacing("edited", "old", "new")]));
    expect(recovered.outcome).toBe("finished");
    expect(treeOf(at("."))).toEqual(fresh.tree);
  });
});
