from semsim.cli import main

main(prog_name="semsim")
