package dev.unskew.cli;

import picocli.CommandLine.Command;

@Command(name = "diagnose")
final class DiagnoseCommand {}
