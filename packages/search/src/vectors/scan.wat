;; Dot products of one int16 query with chosen rows of an int8 matrix. Every pointer is a byte offset.
(module
  (memory (export "memory") 2)

  ;; For i below $count: out[i] = query . matrix[rows[i]]. $stride is a multiple of 16, and $count is not 0.
  (func (export "dots")
    (param $query i32) (param $matrix i32) (param $stride i32) (param $rows i32) (param $count i32) (param $out i32)
    (local $at i32) (local $end i32) (local $q i32) (local $bytes v128) (local $sum v128)

    (loop $eachRow
      (local.set $at (i32.add (local.get $matrix) (i32.mul (i32.load (local.get $rows)) (local.get $stride))))
      (local.set $end (i32.add (local.get $at) (local.get $stride)))
      (local.set $q (local.get $query))
      (local.set $sum (v128.const i32x4 0 0 0 0))

      (loop $each16
        (local.set $bytes (v128.load (local.get $at)))
        (local.set $sum
          (i32x4.add
            (local.get $sum)
            (i32x4.add
              (i32x4.dot_i16x8_s (i16x8.extend_low_i8x16_s (local.get $bytes)) (v128.load (local.get $q)))
              (i32x4.dot_i16x8_s (i16x8.extend_high_i8x16_s (local.get $bytes)) (v128.load offset=16 (local.get $q))))))
        (local.set $q (i32.add (local.get $q) (i32.const 32)))
        (br_if $each16 (i32.ne (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))

      (i32.store (local.get $out)
        (i32.add
          (i32.add (i32x4.extract_lane 0 (local.get $sum)) (i32x4.extract_lane 1 (local.get $sum)))
          (i32.add (i32x4.extract_lane 2 (local.get $sum)) (i32x4.extract_lane 3 (local.get $sum)))))

      (local.set $rows (i32.add (local.get $rows) (i32.const 4)))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $eachRow (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))))
