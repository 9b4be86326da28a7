from deminer.cli import main

main()
