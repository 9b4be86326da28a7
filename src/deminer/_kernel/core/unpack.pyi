from deminer._kernel.pure.unpack import evf_events as evf_events
from deminer._kernel.pure.unpack import rmv_events as rmv_events
