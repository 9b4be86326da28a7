from deminer._kernel.pure.sample import sample as sample
