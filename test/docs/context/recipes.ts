import type { Engine } from '@babylonjs/core';
import type { ReactElement } from 'react';
import type { Observable } from 'rxjs';
import type { Held, Loop, RenderFrame, Tick, Timeline, TimeSource } from 'tickstream';

interface Component {
  name: string;
  enabled: boolean;
  updateOrder: number;
  drawOrder: number;
  initialise(): void;
  update(tick: Tick): void;
  draw(frame: RenderFrame): void;
  destroy(): void;
}

export declare function component(time: TimeSource, self: Component): Observable<unknown>;

export declare function playLevels(
  world: Timeline,
  restart$: Observable<void>,
  build: (level: Timeline) => Observable<unknown>,
): Observable<unknown>;

export declare function boot(
  loop: Loop,
  loadAssets: () => Promise<Blob[]>,
  play: (loop: Loop, assets: Blob[]) => void,
): Promise<void>;

export declare function disposeOnReload(
  hot: { dispose(callback: () => void): void } | undefined,
  loop: Loop,
  engine: Engine,
): void;

export { createElement, useCallback, useSyncExternalStore } from 'react';

export declare function useHeld<T, Part>(held: Held<T>, select: (value: T) => Part): Part;

export declare function Health(props: { hero: Held<{ health: number }> }): ReactElement;
