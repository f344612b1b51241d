// Plays a recording in a test. Start at play-recording.ts.

export { type PlayOptions, playRecording } from './play-recording';
export { Playback } from './playback';
