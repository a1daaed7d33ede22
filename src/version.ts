/** Put in by the build, from package.json. */
declare const PACKAGE_VERSION: string;

export const VERSION: string = PACKAGE_VERSION;
