package dev.unskew.spark;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.List$;
import scala.collection.immutable.Map$;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Conversions that compile against both Scala 2.12 and 2.13. */
public final class Scala {
  private Scala() {}

  /** An immutable list, which is a {@code Seq} in both Scala versions. */
  public static <T> scala.collection.immutable.List<T> seq(List<? extends T> elements) {
    scala.collection.immutable.List<T> result = List$.MODULE$.empty();
    for (int i = elements.size() - 1; i >= 0; i--) {
      result = result.<T>$colon$colon(elements.get(i));
    }
    return result;
  }

  public static <T> List<T> list(scala.collection.Iterable<? extends T> elements) {
    List<T> result = new ArrayList<>();
    for (scala.collection.Iterator<? extends T> each = elements.iterator(); each.hasNext(); ) {
      result.add(each.next());
    }
    return result;
  }

  public static <T> List<T> concat(List<? extends T> first, List<? extends T> second) {
    List<T> result = new ArrayList<>(first);
    result.addAll(second);
    return result;
  }

  public static <T> @Nullable T orNull(Option<T> option) {
    return option.isDefined() ? option.get() : null;
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    scala.collection.immutable.Map<K, V> result = Map$.MODULE$.empty();
    for (Map.Entry<K, V> entry : entries.entrySet()) {
      result = result.$plus(new scala.Tuple2<>(entry.getKey(), entry.getValue()));
    }
    return result;
  }

  /** Adds to a mutable list or set, whose common type moved between the Scala versions. */
  @SuppressWarnings("unchecked")
  public static void append(Object collection, @Nullable Object element) {
    if (collection instanceof scala.collection.mutable.HashSet<?> set) {
      ((scala.collection.mutable.HashSet<Object>) set).add(element);
    } else {
      ((scala.collection.mutable.ArrayBuffer<Object>) collection).$plus$eq(element);
    }
  }

  public static <T> ClassTag<T> anyTag() {
    return ClassTag$.MODULE$.apply(Object.class);
  }
}
