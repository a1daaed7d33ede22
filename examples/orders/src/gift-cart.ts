import { Cart, type Item } from "./cart.js";

export class GiftCart extends Cart {
  override add(item: Item): void {
    super.add({ ...item, cents: 0 });
  }
}
