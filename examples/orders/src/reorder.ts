import type { Cart, Item } from "./cart.js";

export function reorder(cart: Cart, earlier: Item[]): void {
  const seen = new Set<string>();
  for (const item of earlier) {
    if (!seen.has(item.name)) cart.add(item);
    seen.add(item.name);
  }
}
