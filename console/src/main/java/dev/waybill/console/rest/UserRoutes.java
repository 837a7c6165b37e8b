package dev.waybill.console.rest;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Users;
import dev.waybill.console.json.Fields;
import dev.waybill.console.json.Views;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Local users and their API tokens. */
final class UserRoutes {
    private static final long DEFAULT_TOKEN_DAYS = 90;
    private static final long MOST_TOKEN_DAYS = 366;

    private UserRoutes() {}

    static List<Route> all() {
        return List.of(
                Route.of("GET /me", call -> Reply.ok(Me.view(call.waybill()).build())),
                Route.of("GET /users", call -> Reply.ok(users(call).list())),
                Route.of("GET /users/{name}", call -> Reply.ok(existing(call))),
                Route.of("PUT /users/{name}", UserRoutes::put),
                Route.of("PUT /users/{name}/password", UserRoutes::setPassword),
                Route.of("PUT /users/{name}/groups", UserRoutes::setGroups),
                Route.of("PUT /users/{name}/disabled", UserRoutes::setDisabled),
                Route.of(
                        "GET /users/{name}/tokens", call -> Reply.ok(users(call).tokens(call.required("name")))),
                Route.of("POST /users/{name}/tokens", UserRoutes::issueToken),
                Route.of("DELETE /tokens/{id}", call -> {
                    users(call).revokeToken(call.required("id"));
                    return Reply.NO_CONTENT;
                }));
    }

    private static Reply put(Call call) throws IOException {
        String name = call.required("name");
        Optional<Users.Info> old = users(call).find(name);
        Fields fields = call.fields("password", "groups");
        char[] password = fields.required("password").toCharArray();
        Optional<Set<String>> groups = groups(fields);
        if (old.isEmpty() || call.header("If-None-Match").equals(Optional.of("*"))) {
            users(call).create(name, groups.orElse(Set.of()), password);
            return Reply.json(201, existing(call));
        }
        // One request makes one change, so that it cannot half succeed.
        if (groups.isPresent() && !groups.get().equals(old.get().groups())) {
            throw new WaybillException(
                    ErrorCode.CONFLICT, "The user exists, with other groups. Change those with PUT .../groups");
        }
        users(call).setPassword(name, password);
        return Reply.ok(old.get());
    }

    private static Reply setPassword(Call call) throws IOException {
        users(call)
                .setPassword(
                        call.required("name"),
                        call.fields("password").required("password").toCharArray());
        return Reply.NO_CONTENT;
    }

    private static Reply setGroups(Call call) throws IOException {
        Fields fields = call.fields("groups");
        users(call)
                .setGroups(
                        call.required("name"),
                        groups(fields).orElseThrow(() -> fields.invalid("groups", "is required")));
        return Reply.NO_CONTENT;
    }

    private static Reply setDisabled(Call call) throws IOException {
        boolean disabled = call.fields("disabled").requiredFlag("disabled");
        users(call).setDisabled(call.required("name"), disabled);
        return Reply.NO_CONTENT;
    }

    private static Reply issueToken(Call call) throws IOException {
        Fields fields = call.fields("label", "days");
        Duration lifetime =
                Duration.ofDays(fields.number("days", 1, MOST_TOKEN_DAYS).orElse(DEFAULT_TOKEN_DAYS));
        Users.IssuedToken issued = users(call)
                .issueToken(call.required("name"), fields.text("label").orElse(""), lifetime);
        return Reply.json(
                201,
                Views.fieldsOf(issued.token()).add("secret", issued.secret()).build());
    }

    private static Optional<Set<String>> groups(Fields fields) {
        return fields.texts("groups")
                .map(names -> names.stream()
                        .map(name -> name.strip().toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()));
    }

    private static Users.Info existing(Call call) {
        String name = call.required("name");
        return users(call)
                .find(name)
                .orElseThrow(() -> new WaybillException(ErrorCode.NO_SUCH_USER, "There is no user '" + name + "'"));
    }

    private static Users users(Call call) {
        return call.waybill().users();
    }
}
