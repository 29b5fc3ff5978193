package dev.unskew.cli;

import picocli.CommandLine.Command;

@Command(name = "jar")
final class JarCommand {}
