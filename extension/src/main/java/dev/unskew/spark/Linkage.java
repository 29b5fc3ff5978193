package dev.unskew.spark;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.xbean.asm9.ClassReader;

/**
 * Resolves, on the driver and at load, every member of Spark and Scala that Unskew's classes name.
 * Vendors fork Spark and keep its version number, and the JVM would notice only in the middle of a
 * task.
 */
public final class Linkage {
  // Tags in a class file's constant pool.
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int INTERFACE_METHOD = 11;

  private final ClassLoader loader = Linkage.class.getClassLoader();
  private final Set<String> seen = new HashSet<>();
  private final Deque<String> pending = new ArrayDeque<>();
  private final Map<Class<?>, Method[]> declaredMethods = new HashMap<>();

  private Linkage() {}

  /** What is first found missing, from this class and all of Unskew's that it leads to. */
  public static Optional<String> firstMismatch(String rootClass) {
    try {
      Linkage linkage = new Linkage();
      linkage.pending.add(rootClass);
      while (!linkage.pending.isEmpty()) {
        linkage.check(linkage.pending.remove());
      }
      Versions.check();
      return Optional.empty();
    } catch (IOException
        | ReflectiveOperationException
        | LinkageError
        | TypeNotPresentException e) {
      return Optional.of(e.toString());
    }
  }

  private void check(String ownClass) throws IOException, ReflectiveOperationException {
    ClassReader file;
    try (InputStream bytes = loader.getResourceAsStream(ownClass.replace('.', '/') + ".class")) {
      file = new ClassReader(bytes);
    }
    char[] buffer = new char[file.getMaxStringLength()];
    for (int item = 1; item < file.getItemCount(); item++) {
      int at = file.getItem(item);
      int tag = at == 0 ? 0 : file.readByte(at - 1);
      if (tag == CLASS) {
        String name = file.readUTF8(at, buffer).replace('/', '.');
        if (name.startsWith("dev.unskew.") && seen.add(name)) {
          pending.add(name);
        }
      } else if (tag >= FIELD && tag <= INTERFACE_METHOD) {
        int member = file.getItem(file.readUnsignedShort(at + 2));
        String owner = file.readClass(at, buffer).replace('/', '.');
        String name = file.readUTF8(member, buffer);
        String type = file.readUTF8(member + 2, buffer);
        if (!owner.startsWith("java.") && !owner.startsWith("[") && seen.add(owner + name + type)) {
          resolve(Class.forName(owner, false, loader), name, type, tag);
        }
      }
    }
    requireConcrete(Class.forName(ownClass, false, loader));
  }

  private void resolve(Class<?> owner, String name, String descriptor, int tag)
      throws ReflectiveOperationException {
    if (tag == FIELD) {
      if (!owner.getName().startsWith("dev.unskew.")) {
        var unused = owner.getField(name);
      }
      return;
    }
    MethodType type = MethodType.fromMethodDescriptorString(descriptor, loader);
    if (name.equals("<init>")) {
      var unused = owner.getDeclaredConstructor(type.parameterArray());
    } else if (owner.isInterface() != (tag == INTERFACE_METHOD) || !has(owner, name, type)) {
      throw new NoSuchMethodException(owner.getName() + "." + name + type);
    }
  }

  private boolean has(Class<?> type, String name, MethodType signature) {
    for (Method method : declaredMethods.computeIfAbsent(type, Class::getDeclaredMethods)) {
      if (method.getName().equals(name)
          && method.getReturnType() == signature.returnType()
          && Arrays.equals(method.getParameterTypes(), signature.parameterArray())) {
        return true;
      }
    }
    Class<?> parent = type.isInterface() ? Object.class : type.getSuperclass();
    return (parent != null && has(parent, name, signature))
        || Arrays.stream(type.getInterfaces()).anyMatch(each -> has(each, name, signature));
  }

  /** A fork may have added an abstract method to a class that Unskew extends. */
  private static void requireConcrete(Class<?> own) throws NoSuchMethodException {
    if (Modifier.isAbstract(own.getModifiers()) || own.isRecord()) {
      return;
    }
    for (Method method : own.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers())) {
        throw new NoSuchMethodException(own.getName() + " lacks " + method);
      }
    }
  }
}
