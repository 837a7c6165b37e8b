package dev.waybill.security.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.UnrecoverableKeyException;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * The PKCS#12 file in a keys folder. Nothing is read or made until it is needed, and keys are only ever added, so
 * several engines can share the file. Thread-safe.
 */
public final class KeyFile {
    private static final char[] NO_PASSWORD = {};

    private final Path folder;
    private final Path path;
    private final @Nullable Path passwordFile;
    private final Map<String, KeyStore.Entry> opened = new ConcurrentHashMap<>();
    private @Nullable KeyStore contents;

    public KeyFile(Path folder, @Nullable Path passwordFile) {
        this.folder = folder;
        this.path = folder.resolve("waybill.p12");
        this.passwordFile = passwordFile;
    }

    public Path folder() {
        return folder;
    }

    public Path path() {
        return path;
    }

    /** The names of its keys. Quick, because it opens none of them. */
    public Set<String> names() {
        try {
            return Set.copyOf(Collections.list(load(null).aliases()));
        } catch (IOException | GeneralSecurityException e) {
            throw failure("read", e);
        }
    }

    public @Nullable SecretKey secret(String name) {
        return find(name) instanceof KeyStore.SecretKeyEntry entry ? entry.getSecretKey() : null;
    }

    public @Nullable CertifiedKey certifiedKey(String name) {
        return find(name) instanceof KeyStore.PrivateKeyEntry entry
                ? new CertifiedKey(entry.getPrivateKey(), (X509Certificate) entry.getCertificate())
                : null;
    }

    /** Durable on return. */
    public void add(String name, SecretKey secret) {
        addAll(Map.of(name, secret), Map.of());
    }

    /** Durable on return. */
    public void add(String name, CertifiedKey key) {
        addAll(Map.of(), Map.of(name, key));
    }

    /** One write, durable on return. */
    public void addAll(Map<String, SecretKey> secrets, Map<String, CertifiedKey> certified) {
        Map<String, KeyStore.Entry> entries = new HashMap<>();
        secrets.forEach((name, secret) -> entries.put(name, new KeyStore.SecretKeyEntry(secret)));
        certified.forEach((name, key) -> entries.put(
                name, new KeyStore.PrivateKeyEntry(key.privateKey(), new Certificate[] {key.certificate()})));
        add(entries);
    }

    /** Fails if the password is wrong. A file that has no password yet is given the one that is set. */
    public synchronized void checkPassword() {
        try {
            contents = loadWithPassword();
        } catch (IOException | GeneralSecurityException e) {
            throw failure("read", e);
        }
    }

    private KeyStore.@Nullable Entry find(String name) {
        KeyStore.Entry known = opened.get(name);
        return known != null ? known : open(name);
    }

    private synchronized KeyStore.@Nullable Entry open(String name) {
        try {
            if (contents == null || !contents.isKeyEntry(name)) {
                contents = loadWithPassword();
            }
            if (!contents.isKeyEntry(name)) {
                return null;
            }
            KeyStore.Entry entry = contents.getEntry(name, new KeyStore.PasswordProtection(password()));
            opened.put(name, entry);
            return entry;
        } catch (IOException | GeneralSecurityException e) {
            throw failure("read", e);
        }
    }

    private synchronized void add(Map<String, KeyStore.Entry> entries) {
        try {
            if (passwordFile != null) {
                checkPassword();
            }
            contents = rewrite(() -> {
                KeyStore store = load(password());
                for (var entry : entries.entrySet()) {
                    store.setEntry(entry.getKey(), entry.getValue(), new KeyStore.PasswordProtection(password()));
                }
                return store;
            });
            opened.putAll(entries);
        } catch (IOException | GeneralSecurityException e) {
            throw failure("write", e);
        }
    }

    private KeyStore loadWithPassword() throws IOException, GeneralSecurityException {
        try {
            return load(password());
        } catch (IOException e) {
            if (passwordFile == null || !(e.getCause() instanceof UnrecoverableKeyException)) {
                throw e;
            }
        }
        return rewrite(() -> {
            KeyStore store = load(NO_PASSWORD);
            for (String name : Collections.list(store.aliases())) {
                KeyStore.Entry entry = store.getEntry(name, new KeyStore.PasswordProtection(NO_PASSWORD));
                store.setEntry(name, entry, new KeyStore.PasswordProtection(password()));
            }
            return store;
        });
    }

    private KeyStore load(char @Nullable [] password) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        if (Files.notExists(path)) {
            store.load(null, null);
        } else {
            try (var in = new FileInputStream(path.toFile())) {
                store.load(in, password);
            }
        }
        return store;
    }

    private interface Edit {
        KeyStore readAndChange() throws IOException, GeneralSecurityException;
    }

    /** The interned path keeps out this JVM's other class loaders, and the file lock keeps out other processes. */
    private KeyStore rewrite(Edit edit) throws IOException, GeneralSecurityException {
        boolean interrupted = Thread.interrupted();
        try {
            OwnerOnlyFiles.createFolder(folder);
            Path lock = folder.toRealPath().resolve("waybill.p12.lock");
            synchronized (lock.toString().intern()) {
                try (var channel = FileChannel.open(lock, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                    channel.lock();
                    KeyStore store = edit.readAndChange();
                    var bytes = new ByteArrayOutputStream();
                    store.store(bytes, password());
                    OwnerOnlyFiles.replace(path, bytes.toByteArray());
                    return store;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private char[] password() {
        if (passwordFile == null) {
            return NO_PASSWORD;
        }
        String text = SecretFiles.text(passwordFile, "WAYBILL_KEYS_PASSWORD_FILE");
        // The JDK's PKCS#12 takes only printable ASCII.
        boolean printable = text.chars().allMatch(c -> c >= ' ' && c <= '~');
        return (printable ? text : Base64.getEncoder().encodeToString(text.getBytes(UTF_8))).toCharArray();
    }

    private WaybillException failure(String verb, Exception cause) {
        // One checksum shows both a wrong password and damage.
        String why = cause.getCause() instanceof UnrecoverableKeyException
                ? "it needs the password that it was made with, from the file that WAYBILL_KEYS_PASSWORD_FILE names."
                        + " If that is right, or it has none, the file is damaged: restore it from your copy"
                : cause.toString();
        return new WaybillException(
                ErrorCode.KEY_UNAVAILABLE, "Cannot %s the key file %s: %s".formatted(verb, path, why), cause);
    }
}
