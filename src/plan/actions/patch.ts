// What only a patch asks for: hunks, a file that must be new, a copy, and the executable bit.
import { defineAction } from "./action.js";

export const patch = defineAction({
  needs: ["change"],
  plan: async (action, site) => (await import("../patch/plan-change.js")).planChange(action.change, action, site),
});
