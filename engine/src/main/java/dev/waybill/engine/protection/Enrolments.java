package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.protection.Enrolment.Source;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Follower;
import dev.waybill.engine.store.Peers;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.CertifiedKey;
import dev.waybill.security.keys.Imported;
import java.security.PrivateKey;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Whose each certificate is, and which private keys the engine holds. Read from the store at first need. Thread-safe. */
final class Enrolments {
    private static final Comparator<Enrolment> NEWEST_FIRST = Comparator.comparing(Enrolment::notBefore)
            .thenComparing(Enrolment::notAfter)
            .reversed();

    /** An issued certificate is renewed in the last tenth of its life. */
    private static final int RENEWAL_SHARE = 10;

    private record View(Map<String, Enrolment> byFingerprint, Map<String, List<Enrolment>> byPrincipal) {}

    final StoredEnrolments stored;

    private final Peers peers;
    private final KeyRing ring;
    private final PrivateKeys privateKeys;
    private final InstantSource clock;
    private final Follower follower;
    private volatile View view = new View(Map.of(), Map.of());

    Enrolments(Store store, KeyRing ring, PrivateKeys privateKeys, Audit audit, InstantSource clock) {
        this.ring = ring;
        this.privateKeys = privateKeys;
        this.clock = clock;
        peers = store.peers();
        stored = new StoredEnrolments(store, ring, audit);
        List<String> prefixes = new ArrayList<>(PrivateKeys.PREFIXES);
        prefixes.add(StoredEnrolments.PREFIX);
        follower = new Follower(store, prefixes, this::follow);
    }

    static String fold(String principal) {
        return principal.toLowerCase(Locale.ROOT);
    }

    Collection<Enrolment> all() {
        return view().byFingerprint().values();
    }

    @Nullable
    Enrolment find(String fingerprint) {
        if (!view().byFingerprint().containsKey(fingerprint)) {
            refresh();
        }
        return view().byFingerprint().get(fingerprint);
    }

    /** For a message that needs an unknown certificate: another node may have used one before this node heard of it. */
    void refresh() {
        peers.refresh();
    }

    /** Newest first. */
    List<Enrolment> of(String principal) {
        return view().byPrincipal().getOrDefault(fold(principal), List.of());
    }

    boolean isHeld(Enrolment enrolment) {
        return enrolment.source() != Source.CERTIFICATE_ONLY && privateKeys.has(enrolment.keyName());
    }

    CertifiedKey privateKey(Enrolment held) {
        return privateKeys.get(held);
    }

    /** The principal's certificates that can be used now, newest first. A program that needs one is issued one. */
    List<Enrolment> usable(Principal principal, Predicate<Enrolment> suits) {
        List<Enrolment> usable = active(principal, suits);
        if (!isDueAKey(principal, usable)) {
            return usable;
        }
        return alone(() -> {
            if (isDueAKey(principal, active(principal, suits))) {
                issue(principal, Keys.DEFAULT_VALIDITY, Principal.OWNER);
            }
            return active(principal, suits);
        });
    }

    Enrolment issue(Principal holder, Duration validity, Principal by) {
        String name = fold(holder.name());
        CertifiedKey key = Authority.issue(ring.authority(), name, clock.instant(), validity);
        return alone(
                () -> write(Enrolment.of(name, key.certificate(), Source.ISSUED), key.privateKey(), by, "key.issue"));
    }

    /** Importing one again changes nothing, unless its private key now comes with it. */
    Enrolment enrol(Principal holder, Imported imported, Principal by) {
        return alone(() -> checkAndEnrol(holder, imported, by));
    }

    /** Changes each enrolment that fits. */
    void amend(Predicate<Enrolment> which, UnaryOperator<Enrolment> change, Principal by, String action) {
        alone(() -> {
            for (Enrolment enrolment : all()) {
                if (which.test(enrolment) && !change.apply(enrolment).equals(enrolment)) {
                    write(change.apply(enrolment), null, by, action);
                }
            }
            return this;
        });
    }

    private <T> T alone(Supplier<T> change) {
        return follower.exclusively(() -> {
            synchronized (this) {
                return change.get();
            }
        });
    }

    private Enrolment checkAndEnrol(Principal holder, Imported imported, Principal by) {
        Source source = imported.privateKey() == null ? Source.CERTIFICATE_ONLY : Source.IMPORTED_WITH_KEY;
        Enrolment enrolment = Enrolment.of(fold(holder.name()), imported.certificate(), source);
        Enrolment known = find(enrolment.fingerprint());
        for (Enrolment other : all()) {
            if (other.sharesKeyWith(enrolment) && !other.principal().equals(enrolment.principal())) {
                throw new WaybillException(ErrorCode.CONFLICT, "That key is enrolled to '" + other.principal() + "'");
            } else if (other.sharesKeyWith(enrolment) && other.compromisedSince() != null) {
                throw new WaybillException(ErrorCode.CONFLICT, "That key is marked as compromised");
            }
        }
        if (known != null) {
            return imported.privateKey() == null || isHeld(known)
                    ? known
                    : write(known.with(source, known.retired(), null), imported.privateKey(), by, "key.import");
        }
        if (clock.instant().isAfter(enrolment.notAfter())) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The certificate expired at " + enrolment.notAfter());
        }
        if (!enrolment.maySign() && !enrolment.mayReceive()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "The certificate's key usage allows neither signing nor encryption");
        }
        return write(enrolment, imported.privateKey(), by, "key.import");
    }

    List<Enrolment> active(Principal principal, Predicate<Enrolment> suits) {
        Instant now = clock.instant();
        return of(principal.name()).stream()
                .filter(one -> one.isActive(now) && suits.test(one))
                .filter(one -> one.source() == Source.CERTIFICATE_ONLY || isHeld(one))
                .toList();
    }

    /** A program that keeps its key to itself must not be given one that the engine holds. */
    private boolean isDueAKey(Principal principal, List<Enrolment> usable) {
        return principal.isProgram()
                && usable.stream().allMatch(this::isNearItsEnd)
                && of(principal.name()).stream()
                        .noneMatch(one -> one.source() == Source.CERTIFICATE_ONLY && !one.retired());
    }

    private boolean isNearItsEnd(Enrolment enrolment) {
        Duration life = Duration.between(enrolment.notBefore(), enrolment.notAfter());
        return enrolment.source() == Source.ISSUED
                && clock.instant().plus(life.dividedBy(RENEWAL_SHARE)).isAfter(enrolment.notAfter());
    }

    private Enrolment write(Enrolment enrolment, @Nullable PrivateKey key, Principal by, String action) {
        Batch batch = stored.change(enrolment, by, action);
        if (key == null) {
            follower.commit(batch);
        } else {
            privateKeys.add(enrolment, key, batch, follower::commit);
        }
        return enrolment;
    }

    private View view() {
        follower.catchUp();
        return view;
    }

    private void follow(List<Follower.Change> changes) {
        Map<String, Enrolment> next = new HashMap<>(view.byFingerprint());
        for (Follower.Change change : changes) {
            byte[] value = change.value();
            if (change.key().startsWith(StoredEnrolments.PREFIX)) {
                next.compute(
                        change.key().substring(StoredEnrolments.PREFIX.length()),
                        (fingerprint, old) -> value == null ? null : stored.read(change.key(), value));
            } else {
                privateKeys.follow(change);
            }
        }
        view = new View(
                next, next.values().stream().sorted(NEWEST_FIRST).collect(Collectors.groupingBy(Enrolment::principal)));
    }
}
