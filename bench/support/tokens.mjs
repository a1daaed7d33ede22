import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** Anything but text is counted as compact JSON. */
export const tokens = (value) => countTokens(typeof value === "string" ? value : JSON.stringify(value));

/** Makes calls and adds up what a model would write and read for them. */
export class Meter {
  calls = 0;
  requests = 0;
  answers = 0;

  get total() {
    return this.requests + this.answers;
  }

  async call({ server, sandbox }, name, input) {
    // A scratch folder's long, random name is no cost of the server that prints it.
    const answer = (await server.call(name, input)).replaceAll(sandbox.root, "/project");
    this.calls++;
    this.requests += tokens(name) + tokens(input);
    this.answers += tokens(answer);
    return answer;
  }
}
