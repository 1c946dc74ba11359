import pytest

from spatialkg.reason import kernels


@pytest.fixture(params=["interpreted", "compiled"], scope="module")
def either_mode(request):
    """Run kernels in one way only, whatever the size of the job."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(kernels, "_LOADING_SECONDS", 0 if request.param == "compiled" else float("inf"))
        yield
