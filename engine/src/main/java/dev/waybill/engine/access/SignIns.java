package dev.waybill.engine.access;

import dev.waybill.api.CompanyDirectory;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Account;
import dev.waybill.security.ApiToken;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.Principal.Proof;
import dev.waybill.security.Recent;
import dev.waybill.security.Throttle;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Turns credentials into principals. Every attempt is audited, and failures are throttled. */
public final class SignIns {
    /** Basic credentials come with every request. Within this time, repeats are counted and not each synced. */
    private static final Duration REPEAT = Duration.ofMinutes(5);

    static final int REMEMBERED = 10_000;
    private static final int TURNS = 4096;

    private final Gate gate;
    private final Audit audit;
    private final InstantSource clock;
    private final Throttle throttle;
    private final BrowserSessions sessions;
    private final Object[] turns = Stream.generate(Object::new).limit(TURNS).toArray();
    private final Recent<List<Object>, Instant> recorded = new Recent<>(REMEMBERED);

    public SignIns(Store store, KeyRing keys, Gate gate, Audit audit, InstantSource clock) {
        this.gate = gate;
        this.audit = audit;
        this.clock = clock;
        Lapsing state = Lapsing.of(store, clock);
        throttle = new Throttle(
                clock, store.peers().isShared() ? new SharedFailures(state, keys, clock) : new LocalFailures());
        sessions = new BrowserSessions(state, clock);
    }

    public BrowserSessions sessions() {
        return sessions;
    }

    public Optional<Principal> withPassword(String name, char[] password, Origin origin) {
        return throttled(
                name,
                origin,
                () -> gate.directory
                        .passwords
                        .authenticate(name, password)
                        .map(account -> succeeded(
                                Principal.user(account.name()).provedBy(new Proof.Password(account.version()), origin),
                                "password")));
    }

    /** For a protocol that has no other place for an API token than the password's. */
    public Optional<Principal> withPasswordOrToken(String name, String secret, Origin origin) {
        return ApiToken.idOf(secret).isPresent()
                ? withToken(secret, origin).filter(known -> known.name().equals(Names.fold(name)))
                : withPassword(name, secret.toCharArray(), origin);
    }

    /** A local user's password never goes to the company, so {@code admin} signs in while the directory is down. */
    public Optional<Principal> withPassword(
            String name, char[] password, Origin origin, CompanyDirectory company, Principal by) {
        if (gate.directory.find(Names.fold(name)) != null) {
            return withPassword(name, password, origin);
        }
        return throttled(
                name,
                origin,
                () -> company.check(name, password).map(user -> vouchedFor(by, user.name(), user.groups(), origin)));
    }

    /** Not throttled: a token cannot be guessed, and costs little to check. */
    public Optional<Principal> withToken(String secret, Origin origin) {
        ApiToken token = ApiToken.idOf(secret)
                .map(gate.directory.tokens::find)
                .filter(found -> found.matches(secret))
                .orElse(null);
        if (token == null) {
            return failed(Principal.NOBODY.from(origin), "unknown token");
        }
        String id = token.facts().id();
        Principal who = Principal.user(token.facts().user()).provedBy(new Proof.Token(id), origin);
        return gate.groupsOf(who) == null
                ? failed(who, "token " + id + " has expired, or its user is disabled")
                : Optional.of(succeeded(who, "token " + id));
    }

    public Principal vouchedFor(Principal by, String name, Set<String> groups, Origin origin) {
        if (!by.isProgram()) {
            throw gate.refuse(by, Right.VOUCH.toString(), Acls.NODE, "only a program may");
        }
        Principal who = Principal.companyUser(name, groups, new Proof.Vouched(by), origin);
        return succeeded(who, "through " + by + ", groups " + new TreeSet<>(who.groups()));
    }

    /** Empty once the sign-in has ended. */
    public Optional<User> standing(Principal principal) {
        return Optional.ofNullable(gate.groupsOf(principal)).map(groups -> new User(principal.name(), groups));
    }

    /** One check at a time for a name on each node, so that each failure counts before the next try. */
    private Optional<Principal> throttled(String name, Origin origin, Supplier<Optional<Principal>> check) {
        synchronized (turns[Math.floorMod(Names.fold(name).hashCode(), turns.length)]) {
            return attempt(name, origin, check);
        }
    }

    private Optional<Principal> attempt(String name, Origin origin, Supplier<Optional<Principal>> check) {
        Account claimed = gate.directory.find(Names.fold(name));
        Principal who = (claimed == null ? Principal.NOBODY : Principal.user(claimed.name())).from(origin);
        try {
            throttle.admit(name, origin);
        } catch (WaybillException tooSoon) {
            audit.count(new AuditEvent(who, Actions.SIGN_IN, "", false, "throttled"));
            throw tooSoon;
        }
        Optional<Principal> signedIn;
        try {
            signedIn = check.get();
        } catch (WaybillException notChecked) {
            // A remembered password passes while hashing is busy, so 'busy' also says 'wrong'.
            if (claimed != null && notChecked.code() == ErrorCode.BUSY) {
                throttle.failed(name, origin);
            }
            audit.count(new AuditEvent(who, Actions.SIGN_IN, "", false, "not checked: " + notChecked.code()));
            throw notChecked;
        }
        if (signedIn.isEmpty()) {
            throttle.failed(name, origin);
            return failed(who, "wrong name or password");
        }
        throttle.succeeded(name, origin);
        return signedIn;
    }

    private Optional<Principal> failed(Principal who, String reason) {
        audit.count(new AuditEvent(who, Actions.SIGN_IN, "", false, reason));
        return Optional.empty();
    }

    private Principal succeeded(Principal who, String how) {
        var event = new AuditEvent(who, Actions.SIGN_IN, "", true, how);
        List<Object> key = List.of(who.name(), who.origin().address(), how);
        Instant now = clock.instant();
        Instant last;
        synchronized (recorded) {
            last = recorded.get(key);
        }
        if (last != null && Duration.between(last, now).abs().compareTo(REPEAT) < 0) {
            audit.count(event);
        } else {
            audit.commit(event);
            synchronized (recorded) {
                recorded.put(key, now);
            }
        }
        return who;
    }
}
