// `createRecorder`. Start at recorder.ts. journal.ts writes down what comes into the loop, and
// recorded-input.ts is the way in for the devices. page-playback.ts plays a recording in a page.

export {
  createRecorder,
  type LoopRecorder,
  type Recorder,
  recorderOf,
  type RecorderOptions,
  type RecorderStatus,
} from './recorder';
export { type Trace, TraceLog } from './trace-log';
