export const MEGABYTE = 1024 * 1024;

export const MAX_FILE_MEGABYTES = 256;
export const MAX_REQUEST_MEGABYTES = 64;
export const MAX_OPERATIONS = 5000;
export const MAX_MATCHES = 1_000_000;
/** A larger file is deleted, and brought back, piece by piece and without counting its lines. */
export const MAX_READ_TO_DELETE = 16 * MEGABYTE;
export const REGEX_SECONDS = 2;

export const DEFAULT_MAX_CHARS = 24_000;
export const MAX_LINE_CHARS = 2000;
export const DEFAULT_HISTORY = 30;
