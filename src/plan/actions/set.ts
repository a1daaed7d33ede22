// `set` gives a key of JSON, YAML or TOML its value.
import { refuse } from "../../problem.js";
import { defineAction } from "./action.js";

export const set = defineAction({
  needs: ["set"],
  async plan({ set: value, ...action }, site) {
    const { part, gap } = site.place;
    if (part?.kind !== "symbol" || gap) refuse({ code: "needs_key" });
    await (await import("../keys/set.js")).setKey(part.name, value, action, site);
  },
});
