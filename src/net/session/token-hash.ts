import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/**
 * Returns a token's SHA-256, by which a host recognises the token. A token has 128 random bits, so
 * its hash needs no salt. The platform's own digest would be asynchronous.
 */
export function hashToken(token: string): string {
  return bytesToHex(sha256(utf8ToBytes(token)));
}
