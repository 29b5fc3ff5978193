package dev.unskew.cli;

import picocli.CommandLine.Command;

@Command(name = "keys")
final class KeysCommand {}
