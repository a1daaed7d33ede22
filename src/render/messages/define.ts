export const LANGUAGES = ["en", "zh"] as const;

export type Language = (typeof LANGUAGES)[number];

/** One area of the catalogue. English gives the shape, so a missing translation is a type error. */
export const defineMessages = <Shape>(en: Shape, zh: NoInfer<Shape>): Record<Language, Shape> => ({ en, zh });

export const plural = (count: number, one: string, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

export const quote = (text: string) => JSON.stringify(text);
