package com.example.commands;

/** A command that has changed nothing, and that another attempt would not help. Its message is for the client. */
final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(String reason) {
        super(reason);
    }
}
