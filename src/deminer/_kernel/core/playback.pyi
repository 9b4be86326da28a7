from deminer._kernel.pure.playback import play as play
