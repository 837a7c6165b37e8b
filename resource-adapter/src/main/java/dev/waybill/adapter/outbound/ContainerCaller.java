package dev.waybill.adapter.outbound;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import jakarta.security.jacc.PolicyContext;
import jakarta.security.jacc.PolicyContextException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.Subject;

/** Whom the container runs this thread as: the caller or, within a bean that has one, its {@code @RunAs} principal. */
final class ContainerCaller {
    private static final String SUBJECT = "javax.security.auth.Subject.container";
    private static final Pattern WAYBILLS_GROUP =
            Pattern.compile("[a-z0-9][a-z0-9._-]{0,63}", Pattern.CASE_INSENSITIVE);

    private ContainerCaller() {}

    /** Empty if nobody is signed in. Groups whose names Waybill cannot have are left out. */
    static Optional<User> current() {
        Subject subject;
        try {
            subject = PolicyContext.getHandlerKeys().contains(SUBJECT) ? PolicyContext.getContext(SUBJECT) : null;
        } catch (PolicyContextException e) {
            throw new WaybillException(ErrorCode.ACCESS_DENIED, "The server does not say who is calling", e);
        }
        // No standard type marks a group.
        Map<Boolean, List<String>> byIsGroup = Stream.ofNullable(subject)
                .flatMap(found -> found.getPrincipals().stream())
                .collect(Collectors.partitioningBy(
                        principal -> principal.getClass().getSimpleName().endsWith("Group"),
                        Collectors.mapping(java.security.Principal::getName, Collectors.toList())));
        Set<String> groups = byIsGroup.getOrDefault(true, List.of()).stream()
                .filter(WAYBILLS_GROUP.asMatchPredicate())
                .collect(Collectors.toSet());
        return byIsGroup.getOrDefault(false, List.of()).stream()
                .findFirst()
                .filter(name -> !name.equalsIgnoreCase("anonymous"))
                .map(name -> new User(name.replaceFirst("^sso:", ""), groups));
    }
}
