package dev.waybill.tests.samples.harbour;

import jakarta.transaction.TransactionManager;
import java.io.Serializable;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.CountDownLatch;
import javax.naming.InitialContext;
import javax.transaction.xa.XAResource;

/** A second XA resource that never returns from one step, and so holds Waybill's branch prepared. */
final class Stall implements InvocationHandler, Serializable {
    private static final long serialVersionUID = 1L;

    private final String text;
    private final String step;

    private Stall(String text, String step) {
        this.text = text;
        this.step = step;
    }

    /** The text's last word is {@code prepare} or {@code commit}. */
    @SuppressWarnings("BanJNDI")
    static void enlistAsTold(String text) throws Exception {
        String step = text.substring(text.lastIndexOf('-') + 1);
        // Resources take each step in the order of enlistment, but for one that is marked to go first.
        ClassLoader narayana =
                Class.forName("com.arjuna.ats.jta.TransactionManager").getClassLoader();
        Class<?>[] roles = step.equals("commit")
                ? new Class<?>[] {XAResource.class, narayana.loadClass("org.jboss.tm.FirstResource")}
                : new Class<?>[] {XAResource.class};
        InitialContext.<TransactionManager>doLookup("java:/TransactionManager")
                .getTransaction()
                .enlistResource((XAResource) Proxy.newProxyInstance(narayana, roles, new Stall(text, step)));
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Exception {
        if (method.getName().equals(step)) {
            System.out.println("stalled " + text);
            new CountDownLatch(1).await();
        }
        return switch (method.getName()) {
            case "equals", "isSameRM" -> proxy == arguments[0];
            case "hashCode" -> hashCode();
            case "toString" -> text;
            case "setTransactionTimeout" -> false;
            case "prepare", "getTransactionTimeout" -> 0;
            default -> null;
        };
    }
}
