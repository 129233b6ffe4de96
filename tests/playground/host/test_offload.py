import io
import multiprocessing
import os
import time
from functools import partial

import pytest

from core.data.reading import read
from core.messages import InputError
from playground.host.offload import offloaded
from playground.state.patience import watched


def test_large_work_runs_in_another_process():
    assert offloaded(os.getpid) != os.getpid() == offloaded(os.getpid, is_large=False)


def test_a_refusal_comes_back_ready_to_be_translated():
    with pytest.raises(InputError) as there:
        offloaded(partial(read, io.StringIO('a,b\n1,"2\n')))
    with pytest.raises(InputError) as here:
        read(io.StringIO('a,b\n1,"2\n'))
    assert vars(there.value.message) == vars(here.value.message)


def test_work_that_nobody_waits_for_is_ended():
    def give_up(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), watched(give_up):
        offloaded(partial(time.sleep, 600))
    assert multiprocessing.active_children() == []
