package dev.unskew.exec;

import static dev.unskew.spark.Scala.list;
import static dev.unskew.spark.Scala.seq;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The bytes of some columns: a row's identity whatever its types, and wherever it arrives. */
public final class RowBytes extends Expression implements CodegenFallback, Serializable {
  private static final long serialVersionUID = 1;

  private final List<Expression> columns;
  private transient @Nullable UnsafeProjection projection;

  public RowBytes(List<? extends Expression> columns) {
    this.columns = List.copyOf(columns);
  }

  @Override
  public Object eval(InternalRow row) {
    if (projection == null) {
      projection = UnsafeProjection.create(seq(columns));
    }
    return projection.apply(row).copy().getBytes();
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode result) {
    return CodegenFallback.super.doGenCode(context, result);
  }

  @Override
  public DataType dataType() {
    return DataTypes.BinaryType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return seq(columns);
  }

  @SuppressWarnings("MissingOverride") // It overrides under Scala 2.12.
  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> others) {
    return new RowBytes(list(others));
  }

  @SuppressWarnings("MissingOverride") // It overrides under Scala 2.13.
  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> others) {
    return new RowBytes(list(others));
  }

  @Override
  public int productArity() {
    return columns.size();
  }

  @Override
  public Object productElement(int index) {
    return columns.get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof RowBytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RowBytes bytes && columns.equals(bytes.columns);
  }

  @Override
  public int hashCode() {
    return columns.hashCode();
  }
}
