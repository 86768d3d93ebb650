from fidam_core.cli import main

main()
