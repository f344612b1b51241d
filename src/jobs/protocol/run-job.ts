import { isPromiseLike } from '../../internal/util';
import type { Job, JobContext } from '../definition';
import { packParcel, type Parcel } from './parcel';
import { type SerializedError, serializeError, toText } from './serialized-error';

/** One run of a job, on whichever thread. Exactly one of `resolve` and `reject` succeeds. */
export interface JobRun {
  readonly name: string;
  readonly args: unknown;
  readonly signal: AbortSignal;
  isCancelled(): boolean;
  /** Sends the result to the job's caller. Throws if the result cannot be posted. */
  resolve(result: Parcel): void;
  reject(thrown: SerializedError): void;
}

/** Runs a job and reports its outcome: before returning, unless the job returns a promise. */
export function runJob(job: Job<unknown>, run: JobRun): void {
  const moved = new Set<object>();
  const context: JobContext = {
    get cancelled() {
      return run.isCancelled();
    },
    signal: run.signal,
    transfer: (...parts) => parts.forEach((part) => moved.add(part)),
  };
  const reject = (error: unknown): void => run.reject(serializeError(error));
  const resolve = (value: unknown): void => {
    try {
      run.resolve(packParcel(value, [...moved]));
    } catch (error) {
      const text = `pool.run: the result of "${run.name}" cannot be posted: ${toText(error)}`;
      reject(new TypeError(text));
    }
  };

  try {
    const result = job(run.args, context);
    if (isPromiseLike(result)) Promise.resolve(result).then(resolve, reject);
    else resolve(result);
  } catch (error) {
    reject(error);
  }
}
