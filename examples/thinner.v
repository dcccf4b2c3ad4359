// A small thinner with thinwire's stream ports. It takes a whole vector, and then gives the result.
//
//   thinwire verify thinner --n 100 --width 16 --shifts 3,17,99 --verilog examples/thinner.v --top thinner
module thinner (
    input clk, rst,
    input [15:0] s_axis_tdata, input s_axis_tlast, s_axis_tvalid, output s_axis_tready,
    output [15:0] m_axis_tdata, output m_axis_tlast, output reg m_axis_tvalid, input m_axis_tready
);
    localparam N = 100, WORDS = 7;

    reg [16 * WORDS - 1:0] taken;
    reg [2:0] word;
    wire [N - 1:0] z = taken[N - 1:0];
    wire [2 * N - 1:0] ring = {z, z};
    wire [16 * WORDS - 1:0] thinned = z & ~(ring[3 +: N] | ring[17 +: N] | ring[99 +: N]);

    assign s_axis_tready = !m_axis_tvalid;
    assign m_axis_tdata = thinned[16 * word +: 16];
    assign m_axis_tlast = word == WORDS - 1;

    always @(posedge clk) begin
        if (s_axis_tvalid && s_axis_tready) begin
            taken <= {s_axis_tdata, taken[16 * WORDS - 1:16]};
            m_axis_tvalid <= s_axis_tlast;
        end
        if (m_axis_tvalid && m_axis_tready) begin
            word <= m_axis_tlast ? 0 : word + 1;
            m_axis_tvalid <= !m_axis_tlast;
        end
        if (rst) {word, m_axis_tvalid} <= 0;
    end
endmodule
