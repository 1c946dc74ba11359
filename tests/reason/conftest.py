import pytest

from spatialkg.reason import kernels


@pytest.fixture(params=["interpreted", "compiled"], scope="module")
def either_mode(request):
    """Run kernels in one way only, whatever the size of the job."""
    with pytest.MonkeyPatch.context() as patch:
        for price in ("_LOADING_SECONDS", "_COMPILING_SECONDS"):
            patch.setattr(kernels, price, 0 if request.param == "compiled" else float("inf"))
        patch.setattr(kernels, "_LARGE_JOB_SECONDS", float("inf"))
        yield
