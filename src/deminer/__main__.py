from deminer._apps.cli import main

main()
