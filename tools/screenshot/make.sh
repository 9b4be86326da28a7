#!/bin/sh
# Makes src/deminer/_io/screenshot/screenshot.npz again, in about twenty minutes on one core. Run it from the
# project's folder, with the screenshot extra and PyTorch installed, and these Debian packages:
#
#   fonts-aenigma fonts-cantarell fonts-comfortaa fonts-comic-neue fonts-crosextra-carlito
#   fonts-dejavu-core fonts-dejavu-extra fonts-dustin fonts-firacode fonts-font-awesome
#   fonts-freefont-ttf fonts-humor-sans fonts-jura fonts-league-spartan fonts-liberation
#   fonts-material-design-icons-iconfont fonts-noto-color-emoji fonts-open-sans fonts-oxygen
#   fonts-play fonts-quicksand fonts-roboto-unhinted fonts-symbola fonts-unifont fonts-urw-base35
#   fonts-wine
#
# Other fonts on the machine join in, so the weights will be alike in skill but not to the bit.
set -e
examples=build/screenshots

learn() { # NETWORK PICTURES SEED STEPS [--resume]
    python -m tools.screenshot.draw "$1" "$2" "$3" $examples
    python -m tools.screenshot.fit "$1" "$4" $examples $5
}

learn layout 14000 1 4000
learn glyphs 11000 1 4000
learn glyphs 6000 2 1600 --resume
learn characters 3000 1 1600
