// Format 1 of a recording. Users keep these files, so a word may be added, but none may change.
//
// The first line names the format and has the loop's settings. Each later line holds whole frames,
// as words with one space between them. Every line ends with `#` and a hash of the file so far.
//
//     tickstream-recording 1 16.666666666666668 250 drop #1x0b5kq
//     d"seed" d7 v0,1 F0 fcvw t d"Space" d1 I2,3,7ps fcvw t d"score" k4,9vqrk #rj3x0m
//
// A word's first character is its kind, and commas divide the rest. Numbers are in base 36.
//
//     dJSON                  the next entry of the dictionary, in ASCII, with a space as \u0020
//     fTIME[,delta]          a frame; F is the first after a start. The delta, in decimal, is there
//                            only if a pace has changed it
//     t[waiting]             a tick; s is one from loop.advance
//     h                      a due tick was held; H is one of loop.advance
//     o                      the loop was stopped between frames; O is a new start
//     @moment                the moment of what follows, up to the next frame or tick
//     ^TIME                  the cause of the next word
//     iCONTROL,VALUE[,TIME[,FIELDS]]    an input event; I is one that is its own cause. FIELDS are
//                            the event's other keys and values, joined by dots. A part that is empty
//                            or absent is as in the previous event, and `-` is none
//     uNAME,origin           a subscription to a recorded stream
//     eNAME,subscription,VALUE          a recorded stream's value
//     xNAME,subscription,ERROR,MESSAGE  its error
//     cNAME,subscription                its completion
//     vNAME,VALUE[,origin]   what recordedValue read; wNAME,ERROR,MESSAGE[,origin] is what it threw
//     pPATH,REASON           a pause; r is a resume, and zPATH,SCALE a change of scale.
//                            P, R and Z are the same from inside the loop
//     kNAME[,checksum]       a traced value or, without a checksum, the stream's first subscription
//
// A part in capitals, other than TIME, is an index into the dictionary. times.ts explains TIME.
// An origin is a moment, followed by `*` if the request is foreign to the game.

export const FORMAT_NAME = 'tickstream-recording';
export const FORMAT_VERSION = 1;

/** The longest recording that is written or read. */
export const MAX_RECORDING_CHARACTERS = 32_000_000;

/** The part of an input event that says "none", where an empty part says "as before". */
export const NONE = '-';

/** Ends an origin that is foreign to the game. */
export const FOREIGN = '*';

export const RADIX = 36;

/** A frame's delta when no `pace` has changed it. */
export function plainDelta(timestamp: number, previous: number, restarts: boolean): number {
  return restarts ? 0 : Math.max(0, timestamp - previous);
}
