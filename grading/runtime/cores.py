"""How the engine shares the processor between its stages."""

from joblib import cpu_count

# Picture and sound run side by side, so each model call takes half of the cores.
# joblib's count respects affinity masks and container quotas.
THREADS_PER_CALL = max(1, min(cpu_count() // 2, 8))
CALLS_AT_ONCE = min(2, cpu_count())
# Only for pictures so large that one decoder would keep all the other stages waiting.
DECODER_THREADS = min(4, cpu_count())
