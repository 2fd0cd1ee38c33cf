import os
import subprocess
import sys


def test_loading_a_network_starts_no_telemetry(tmp_path):
    """ONNX Runtime's reporting keeps a device identifier and its queue in the home folder."""
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    program = (
        "import grading.speech.acoustics.activity, faster_whisper.vad as vad; vad.get_vad_model()"
    )
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    assert not [path for path in tmp_path.rglob("*") if "onnxruntime" in str(path)]
