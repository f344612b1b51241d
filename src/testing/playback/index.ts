// Plays a recording in a test. Start at play-recording.ts.

export { playRecording } from './play-recording';
export { Playback, type PlayOptions } from './playback';
