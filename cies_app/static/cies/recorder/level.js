// How loud the microphone is now, and whether it has been loud enough lately.

const FLOOR_DB = -60;
const SPEECH_DB = -42;
const CLIPPED_AMPLITUDE = 0.99;
const SPEECH_MEMORY_MS = 6000;
const CLIPPING_MEMORY_MS = 2000;

export function listenTo(microphone) {
  const context = new AudioContext();
  const analyser = new AnalyserNode(context, { fftSize: 4096 });
  context.createMediaStreamSource(new MediaStream([microphone])).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  let spokeAt = -Infinity;
  let clippedAt = -Infinity;
  return {
    read() {
      analyser.getFloatTimeDomainData(samples);
      const now = performance.now();
      const power = samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length;
      const decibels = 10 * Math.log10(power);
      if (decibels > SPEECH_DB) spokeAt = now;
      if (samples.some((sample) => Math.abs(sample) > CLIPPED_AMPLITUDE)) clippedAt = now;
      let finding = now - spokeAt < SPEECH_MEMORY_MS ? "sound-good" : "sound-quiet";
      if (now - clippedAt < CLIPPING_MEMORY_MS) finding = "sound-loud";
      return { share: Math.max(0, 1 - decibels / FLOOR_DB), finding };
    },
    close: () => context.close(),
  };
}
