class FakeChannel extends EventTarget {
  readyState = 'connecting';
  bufferedAmount = 0;
  other: FakeChannel | undefined;

  become(state: 'open' | 'closed') {
    this.readyState = state;
    this.dispatchEvent(new Event(state === 'open' ? 'open' : 'close'));
  }

  send(bytes: Uint8Array) {
    const data = bytes.slice().buffer;
    setImmediate(() => this.other?.dispatchEvent(new MessageEvent('message', { data })));
  }

  close() {
    this.readyState = 'closing';
    setImmediate(() => [this, this.other].forEach((end) => end?.become('closed')));
  }
}

/** WebRTC in memory, for the failures that a browser cannot be made to have on cue. */
export function fakeWebRtc(fate: 'opens' | 'hangs' | 'fails' | 'rejects' | 'throws') {
  const made: FakeConnection[] = [];
  let onAnswer = () => {};

  class FakeConnection extends EventTarget {
    connectionState = 'new';
    readonly channel = new FakeChannel();

    constructor(readonly settings: object) {
      super();
      if (fate === 'throws') throw new Error('not allowed');
      made.push(this);
    }

    createDataChannel = () => this.channel;
    createOffer = async () => ({ sdp: String(made.indexOf(this)) });
    createAnswer = this.createOffer;
    setLocalDescription = async () => {};

    async setRemoteDescription({ type, sdp }: { type: string; sdp: string }) {
      if (fate === 'rejects') throw new Error('a bad description');
      const other = made[Number(sdp)]!.channel;
      this.channel.other = other;
      if (type === 'offer') return;
      if (fate === 'opens') [this.channel, other].forEach((end) => end.become('open'));
      if (fate === 'fails') this.fail();
      onAnswer();
    }

    fail() {
      this.connectionState = 'failed';
      this.dispatchEvent(new Event('connectionstatechange'));
    }

    close() {
      this.connectionState = 'closed';
    }
  }

  return {
    RTCPeerConnection: FakeConnection,
    /** The connections that have not been closed, a guest's before its host's. */
    open: () => made.filter(({ connectionState }) => connectionState !== 'closed'),
    /** Resolves when a guest has had its answer. */
    answered: new Promise<void>((resolve) => (onAnswer = resolve)),
  };
}
