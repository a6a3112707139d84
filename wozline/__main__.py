from wozline.cli import main

main()
