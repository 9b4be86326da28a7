from deminer._kernel.pure.vector import Stepper as Stepper
