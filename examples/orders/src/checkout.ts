import { type Cart, formatPrice } from "./cart.js";

export function checkout(cart: Cart): string {
  cart.add({ name: "shipping", cents: 490 });
  return formatPrice(cart.items.reduce((sum, item) => sum + item.cents, 0));
}
