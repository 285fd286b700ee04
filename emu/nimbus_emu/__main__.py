from nimbus_emu.cli.main import main

main(prog_name="nimbus-emu")
