from loopfuzz.cli import main

main()
