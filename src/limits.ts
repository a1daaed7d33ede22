export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_MEGABYTES = 256;
export const MAX_REQUEST_MEGABYTES = 64;
export const MAX_OPERATIONS = 5000;
export const MAX_MATCHES = 1_000_000;
export const REGEX_SECONDS = 2;

export const DEFAULT_MAX_CHARS = 24_000;
export const MAX_LINE_CHARS = 2000;
export const DEFAULT_HISTORY = 30;
