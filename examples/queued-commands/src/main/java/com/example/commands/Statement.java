package com.example.commands;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** All the SQL that a command can run. */
enum Statement {
    OPEN_ACCOUNT("INSERT INTO account (name, balance) VALUES (?, 0)", Parameter.ACCOUNT),
    DEPOSIT("UPDATE account SET balance = balance + ? WHERE name = ?", Parameter.AMOUNT, Parameter.ACCOUNT),
    WITHDRAW("UPDATE account SET balance = balance - ? WHERE name = ?", Parameter.AMOUNT, Parameter.ACCOUNT),
    ADD_NOTE("INSERT INTO account_note (account, note) VALUES (?, ?)", Parameter.ACCOUNT, Parameter.NOTE),
    BALANCE("SELECT name, balance FROM account WHERE name = ?", Parameter.ACCOUNT);

    final String sql;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Parameter> parameters;

    Statement(String sql, Parameter... parameters) {
        this.sql = sql;
        this.parameters = List.of(parameters);
    }

    static Statement named(String name) throws Refusal {
        String wanted = name.strip().replace('_', '-');
        for (Statement statement : values()) {
            if (statement.toString().equalsIgnoreCase(wanted)) {
                return statement;
            }
        }
        throw new Refusal("There is no such statement. The statements are " + Arrays.toString(values()));
    }

    /** The values of the question marks, in their order. */
    List<Object> bind(Map<String, String> given) throws Refusal {
        Map<String, String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        byName.putAll(given);
        List<Object> values = new ArrayList<>();
        for (Parameter parameter : parameters) {
            String text = byName.get(parameter.name());
            if (text == null || given.size() != parameters.size()) {
                throw new Refusal("The parameters of " + this + " are " + parameters);
            }
            values.add(parameter.read(text));
        }
        return values;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
